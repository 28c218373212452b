// Package batch writes requests as OpenAI batch files, and reads a batch's results.
//
// A line's custom_id is assay-OWNER-ID. The id stands for the request, and alone decides
// what a reply answers. The owner tells apart the packages that share a file under go test.
package batch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/cost"
)

// Files names the file to write requests to, and the one to read replies from. Either may be empty.
type Files struct{ Requests, Replies string }

// A Batch holds the requests and replies of one process. It is safe for concurrent use.
type Batch struct {
	Files
	owner string
	// spool holds the bodies, which with attachments can outgrow memory.
	spool *spool.File

	mu       sync.Mutex
	requests map[string]request  // by id
	replies  []*Reply            // in the file's order
	byID     map[string][]*Reply // more than one if the file repeats an id
	asked    cost.Tally          // an estimate for the requests
	answered cost.Tally
	redacted bool // a request holds text that recordings mask
}

// soleOwner owns a file that is not shared.
const soleOwner = "run"

// Open reads the replies, and checks that writing the requests would destroy nothing. It returns
// nil if neither file is named. pkg names the package, if others may write to the same file.
func Open(files Files, pkg string) (_ *Batch, err error) {
	if files == (Files{}) {
		return nil, nil
	}
	b := &Batch{Files: files, owner: soleOwner, requests: map[string]request{}, byID: map[string][]*Reply{}}
	if pkg != "" {
		b.owner = text.Digest(pkg, 4)
	}
	if b.spool, err = spool.New(""); err != nil {
		return nil, err
	}
	if err := errors.Join(b.checkRequests(), b.readReplies()); err != nil {
		return nil, errors.Join(err, b.spool.Close())
	}
	return b, nil
}

// Close writes the requests, and returns notes on both files.
func (b *Batch) Close() (notes []string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.Replies != "" {
		notes = b.replyNotes()
	}
	if b.Requests != "" {
		var more []string
		more, err = b.writeRequests()
		notes = append(notes, more...)
	}
	return notes, errors.Join(err, b.spool.Close())
}

// ID returns the id of the request that identity describes in full.
func ID(identity []byte) string { return text.Digest(identity, 12) }

func customID(owner, id string) string { return "assay-" + owner + "-" + id }

func parseCustomID(s string) (owner, id string, ok bool) {
	rest, ours := strings.CutPrefix(s, "assay-")
	owner, id, ok = strings.Cut(rest, "-")
	return owner, id, ours && ok
}

// isOthers reports whether a line belongs to another package that shares the file.
func (b *Batch) isOthers(owner string) bool {
	return owner != b.owner && owner != soleOwner && b.owner != soleOwner
}

// eachLine calls do with each line of a file that is not blank, and its number.
func eachLine(path string, do func(n int, line []byte) error) error {
	f, err := disk.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	r := bufio.NewReader(f)
	for n := 1; err == nil; n++ {
		var line []byte
		line, err = r.ReadBytes('\n')
		// Joining files leaves their byte order marks at the start of lines.
		if line = bytes.Trim(line, " \t\r\n\uFEFF"); len(line) > 0 {
			if err := do(n, line); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// atBatchPrices gives the cost of calls, if it is known, as the end of a sentence.
func atBatchPrices(t cost.Tally) string {
	if t.USD == nil {
		return ""
	}
	return fmt.Sprintf("; $%s at half the policy's prices", wording.Against(*t.USD/2, 0))
}
