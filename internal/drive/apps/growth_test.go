package apps

import (
	"testing"
	"testing/synctest"
	"time"

	"example.com/assay/internal/base/process"
)

func TestFleetGrowsOnlyIntoIdleCores(t *testing.T) {
	const cores = 4
	for name, tt := range map[string]struct {
		copies    int
		busyCores float64
		want      int
	}{
		"copies that compute":         {copies: cores, busyCores: 3, want: cores},
		"copies that wait half":       {copies: cores, busyCores: 2, want: 2 * cores},
		"copies whose time is hidden": {copies: cores, busyCores: 0, want: 100 * cores},
		"room to spare":               {copies: cores - 1, busyCores: 0, want: cores},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f, start := newFleet(cores), time.Now()
				f.size = tt.copies
				go f.grow(cores, func(...*process.Process) time.Duration {
					return time.Duration(tt.busyCores * float64(time.Since(start)))
				})
				time.Sleep(time.Minute)
				f.close()
				synctest.Wait()
				if f.limit != tt.want {
					t.Errorf("the limit is %d, want %d", f.limit, tt.want)
				}
			})
		})
	}
}
