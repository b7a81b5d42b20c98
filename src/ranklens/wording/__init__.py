"""The words that several sections share."""
