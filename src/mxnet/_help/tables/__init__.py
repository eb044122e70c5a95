"""What arguments mean, by family, in the format of ``mixtape.help.glossary``."""
