package apps

import (
	"context"
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// A remote is a service that Assay did not start. It is the app under test, so it
// is called even on replay, and its model calls are out of sight.
type remote struct{ *service }

func newRemote(spec *dataset.Target, secrets *mask.Secrets) (answerer, error) {
	if portVariable().MatchString(spec.HTTP.URL) {
		return nil, errors.New("the url has {{port}}, which only a service that Assay runs is given; add start, such as [node, server.js]")
	}
	s, err := newService(spec, secrets)
	return remote{s}, err
}

func (r remote) answer(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	tape.Unseen()
	if tape.Mode() == replay.DryRun {
		return eval.Output{}, errors.New("a dry run does not call a service that Assay did not start, as it may call a model; give the target start")
	}
	if r.unset != nil {
		return eval.Output{}, r.unset
	}
	tape.Note("the service's own model calls are unknown, and are neither replayed nor counted; to record them, give the target start")
	resp, data, err := r.post(ctx, r.url, c, tape)
	if err != nil {
		return eval.Output{}, err
	}
	return r.read(resp, data, tape)
}
