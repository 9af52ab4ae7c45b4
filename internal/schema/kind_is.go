package schema

// IsName reports whether the field holds somebody's name.
func (k Kind) IsName() bool { return k == Name || k == ParentName }
