package naming

// Distance returns the Levenshtein distance between a and b, in characters, if it
// is at most limit. It uses the diagonal algorithm, so its time depends on the
// distance and not on the product of the lengths.
func Distance(a, b string, limit int) (distance int, within bool) {
	x, y := []rune(a), []rune(b)
	goal := len(y) - len(x) // the diagonal on which both texts end
	if max(goal, -goal) > limit {
		return 0, false
	}
	limit = min(limit, max(len(x), len(y)))
	// reach[offset+k] is the furthest index of x reachable on diagonal k with the edits so far.
	offset := limit + 1
	reach, next := make([]int, 2*offset+1), make([]int, 2*offset+1)
	for k := range reach {
		reach[k], next[k] = -2, -2
	}
	reach[offset] = -1
	for edits := 0; edits <= limit; edits++ {
		for k := max(-edits, -len(x)); k <= min(edits, len(y)); k++ {
			i := min(max(reach[offset+k]+1, reach[offset+k+1]+1, reach[offset+k-1]), len(x), len(y)-k)
			for i < len(x) && i+k < len(y) && x[i] == y[i+k] {
				i++
			}
			if next[offset+k] = i; k == goal && i == len(x) {
				return edits, true
			}
		}
		reach, next = next, reach
	}
	return 0, false
}
