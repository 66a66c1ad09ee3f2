"""The audit trail: who exported, excluded or deleted what."""
