"""Training and calibrating readers."""
