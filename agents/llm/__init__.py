"""Language models as agents: scoring them, and training them. See docs/language-models.md."""
