package process

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A table lists the machine's processes at one moment.
type table []entry

type entry struct {
	pid, parent, pgid string
	cpu               time.Duration // with that of the children it has waited for
}

func readTable() (t table) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		if e, ok := readEntry(filepath.Base(path)); ok {
			t = append(t, e)
		}
	}
	return t
}

// readEntry returns false for a process that has just gone.
func readEntry(pid string) (_ entry, ok bool) {
	const (
		parent, pgid, times, afterTimes = 1, 2, 11, 15 // among the fields that follow the name
		tick                            = 10 * time.Millisecond
	)
	data, _ := os.ReadFile("/proc/" + pid + "/stat")
	f := strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:]))
	if len(f) < afterTimes {
		return entry{}, false
	}
	e := entry{pid: pid, parent: f[parent], pgid: f[pgid]}
	for _, field := range f[times:afterTimes] {
		ticks, _ := strconv.Atoi(field)
		e.cpu += time.Duration(ticks) * tick
	}
	return e, true
}

// members returns the processes of the groups, and their descendants that have left them.
func (t table) members(groups ...group) (members []entry) {
	children := map[string][]entry{}
	for _, e := range t {
		if slices.ContainsFunc(groups, func(g group) bool { return g.has(e.pgid) }) {
			members = append(members, e)
		} else {
			children[e.parent] = append(children[e.parent], e)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].pid]...)
	}
	return members
}

// CPUTime returns how long this process and the programs, with all that they started, have run on a core.
func CPUTime(programs ...*Process) time.Duration {
	var groups []group
	for _, p := range programs {
		groups = append(groups, p.group)
	}
	self, _ := readEntry("self")
	total := self.cpu
	for _, member := range readTable().members(groups...) {
		total += member.cpu
	}
	return total
}
