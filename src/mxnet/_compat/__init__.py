"""What only a library, an old name or an old pickle needs."""
