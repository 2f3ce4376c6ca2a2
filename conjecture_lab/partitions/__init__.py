"""Integer partitions: the value, its notations, enumeration and statistics."""
