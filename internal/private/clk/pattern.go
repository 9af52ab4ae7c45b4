package clk

import (
	"regexp"
	"strings"
)

const (
	wordClass  = `\pL\pN_`
	spaceClass = `\t-\r\x1c-\x1f\x85\pZ`
)

var (
	// patternPiece finds escapes, the edges of classes, and Python's {,n}.
	patternPiece = regexp.MustCompile(`\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|\\.|\[\^?\]?|\]|\{,\d*\}`)
	// Python's shorthands cover all scripts, and Go's only ASCII.
	insideClass  = map[string]string{`\d`: `\p{Nd}`, `\D`: `\P{Nd}`, `\w`: wordClass, `\s`: spaceClass}
	outsideClass = map[string]string{
		`\d`: `\p{Nd}`, `\w`: `[` + wordClass + `]`, `\s`: `[` + spaceClass + `]`, `\Z`: `\z`,
		`\D`: `\P{Nd}`, `\W`: `[^` + wordClass + `]`, `\S`: `[^` + spaceClass + `]`,
	}
)

// compilePattern compiles a Python regular expression that must match a whole cell.
func compilePattern(pattern string) (*regexp.Regexp, error) {
	inClass := false
	pattern = patternPiece.ReplaceAllStringFunc(pattern, func(piece string) string {
		switch {
		case piece[0] == '[' && !inClass:
			inClass = true
		case strings.HasSuffix(piece, "]") && piece[0] != '\\':
			inClass = false
		case piece[0] == '{' && !inClass:
			return "{0" + piece[1:]
		case len(piece) > len(`\uFFF`) && piece[0] == '\\':
			return `\x{` + piece[2:] + `}`
		case inClass && insideClass[piece] != "":
			return insideClass[piece]
		case !inClass && outsideClass[piece] != "":
			return outsideClass[piece]
		}
		return piece
	})
	// The pattern is first compiled alone, since wrapping it could balance a stray parenthesis.
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	return regexp.Compile(`\A(?:` + pattern + `)\z`)
}
