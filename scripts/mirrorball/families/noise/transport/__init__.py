"""A pattern whose transport rekeys, in any of the four modes."""
