"""The matrix at one threshold and at all of them, and the choice of one."""
