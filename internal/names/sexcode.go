package names

// SexOfCode returns 'F', 'M' or zero for a label or a digit. The digit for women is 2 unless another is given.
// Where women are 1, men may be 0 or 2. Where they are above 2, men may be any other digit but 0 and 9.
func SexOfCode(code, female string) byte {
	if female == "" {
		female = "2"
	}
	switch {
	case code == female:
		return 'F'
	case code == "1", female == "1" && (code == "0" || code == "2"):
		return 'M'
	case female > "2" && len(code) == 1 && "1" < code && code < "9":
		return 'M'
	}
	return SexOfLabel(code)
}
