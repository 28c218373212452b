package cost

// A Caller is a source of model calls: the app, the judge or the simulated user. Each is recorded and
// counted separately.
type Caller struct {
	// Name identifies the caller in recordings and reports.
	Name string
	// UnderTest marks the caller whose output is graded. Each repeat of one of its
	// requests is recorded separately, and any failed call makes the case invalid.
	UnderTest bool
	// InTalk marks a caller whose replies make up the run that is graded. It is given
	// a live reply unmasked, and each of its requests follows from the one before.
	InTalk bool
	// Account returns the caller's account in a ledger.
	Account func(*Ledger) *Account
}

// The callers. The judge's calls include embeddings.
var (
	App       = &Caller{"app", true, true, func(l *Ledger) *Account { return &l.App }}
	Simulator = &Caller{"simulator", false, true, func(l *Ledger) *Account { return &l.Simulator }}
	Judge     = &Caller{"judge", false, false, func(l *Ledger) *Account { return &l.Judge }}

	Callers = []*Caller{App, Simulator, Judge}
)

// Writer is the model that drafts cases. It takes no part in a run, and so borrows the judge's account.
var Writer = &Caller{Name: "writer", Account: Judge.Account}
