package mask

import (
	"strings"
	"sync"
)

// Texts from shortText bytes up are remembered, until they add up to rememberedBytes.
const shortText, rememberedBytes = 64, 4 << 20

// remember returns f with a cache. A case's texts are masked for its keys, its digests and its
// report, and an agent sends its history again in each call.
func remember(f func(string) string) func(string) string {
	var (
		mu      sync.Mutex
		results = map[string]string{}
		size    int
	)
	return func(s string) string {
		if len(s) < shortText || len(s) > rememberedBytes {
			return f(s)
		}
		mu.Lock()
		result, ok := results[s]
		mu.Unlock()
		if ok {
			return result
		}
		s = strings.Clone(s) // it may be a part of something large
		result = f(s)
		mu.Lock()
		defer mu.Unlock()
		if size += len(s); size > rememberedBytes {
			clear(results)
			size = len(s)
		}
		results[s] = result
		return result
	}
}
