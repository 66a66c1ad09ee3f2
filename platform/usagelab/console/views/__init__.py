"""A view loads through an access function, calls one service, and answers."""
