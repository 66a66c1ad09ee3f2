"""The admin panel: every page that a researcher sees, and the reports."""
