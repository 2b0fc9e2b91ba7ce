"""Gold evidence to and from Doccano."""
