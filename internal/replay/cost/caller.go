package cost

// A Caller is a source of model calls: the app or the judge. Each is recorded and
// counted separately.
type Caller struct {
	// Name identifies the caller in recordings and reports.
	Name string
	// UnderTest marks the caller whose output is graded. Each repeat of one of its
	// requests is recorded separately, and any failed call makes the case invalid.
	UnderTest bool
	// Account returns the caller's account in a ledger.
	Account func(*Ledger) *Account
}

// The callers. The judge's calls include embeddings.
var (
	App   = &Caller{"app", true, func(l *Ledger) *Account { return &l.App }}
	Judge = &Caller{"judge", false, func(l *Ledger) *Account { return &l.Judge }}

	Callers = []*Caller{App, Judge}
)
