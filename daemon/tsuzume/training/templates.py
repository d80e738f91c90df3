"""Shorthand for lists of feature templates."""


def each(slots: str, columns: str, combined_with: str = "") -> list[str]:
    """One template for every column of every slot, each combined with the same other attributes."""
    return [f"{combined_with} {slot}.{column}".strip() for slot in slots.split() for column in columns.split()]
