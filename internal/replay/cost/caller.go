package cost

// A Caller is a party whose model calls are recorded and counted apart.
type Caller struct {
	// Name stands for it in recordings and reports.
	Name string
	// UnderTest marks the caller whose output is graded. Each repeat of its request
	// gets a recording of its own, and a call of its that fails makes the case invalid.
	UnderTest bool
	// Account returns its part of a ledger.
	Account func(*Ledger) *Account
}

// The callers. The judge's calls include embeddings.
var (
	App   = &Caller{"app", true, func(l *Ledger) *Account { return &l.App }}
	Judge = &Caller{"judge", false, func(l *Ledger) *Account { return &l.Judge }}

	Callers = []*Caller{App, Judge}
)
