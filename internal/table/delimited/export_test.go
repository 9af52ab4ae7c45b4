package delimited

func SetSeparator(d *Table, sep rune) { d.separator = separator(sep) }
