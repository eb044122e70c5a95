"""What arguments mean, by family. ``glossary`` has the format. What one operator alone takes is in its docstring."""
