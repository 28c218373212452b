package text

import "unicode/utf8"

// CommonPrefix returns how many bytes a and b start with alike.
func CommonPrefix[T string | []byte](a, b T) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// commonSuffix returns how many bytes a and b end with alike.
func commonSuffix[T string | []byte](a, b T) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// CommonEnds returns the lengths of the common prefix, and of the common suffix of what follows it.
func CommonEnds[T string | []byte](a, b T) (prefix, suffix int) {
	prefix = CommonPrefix(a, b)
	return prefix, commonSuffix(a[prefix:], b[prefix:])
}

// WholePrefix is [CommonPrefix] in whole characters of a.
func WholePrefix(a, b string) int {
	n := CommonPrefix(a, b)
	for 0 < n && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

// WholeSuffix returns how many bytes a and b end with alike, in whole characters of a.
func WholeSuffix(a, b string) int {
	n := commonSuffix(a, b)
	for 0 < n && n < len(a) && !utf8.RuneStart(a[len(a)-n]) {
		n--
	}
	return n
}
