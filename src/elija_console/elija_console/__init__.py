"""The web page from which a person teaches."""
