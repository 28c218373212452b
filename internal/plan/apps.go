package plan

import (
	"errors"
	"slices"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/input/dataset"
)

// loadApps creates the apps that the headers name, unless the suite has a Go target.
func (s *Suite) loadApps() error {
	switch code := s.Code; {
	case code.Target != nil && code.Session != nil:
		return errors.New("the suite has both Target and Session; keep one")
	case code.Target != nil:
		s.goApp = apps.Func(code.Target)
	case code.Session != nil:
		s.goApp = apps.Sessions(code.Session)
	}
	s.apps = map[*dataset.Target]apps.App{}
	var errs []error
	for _, c := range s.Cases {
		target := c.Target
		if _, seen := s.apps[target]; !seen && target != nil && !target.IsNone() && s.goApp == nil {
			app, err := apps.New(target, s.Masks.Secrets)
			s.apps[target], errs = app, append(errs, err)
		}
	}
	return strict.Join(errs)
}

// appFor returns the app that answers c, or nil if its own output is graded.
func (s *Suite) appFor(c *dataset.Case) apps.App {
	switch {
	case testsJudge(c) || c.Target.IsNone():
		return nil
	case s.goApp != nil:
		return s.goApp
	}
	return s.apps[c.Target]
}

// NeedsTarget reports whether every case lacks both an app and an output of its own.
func (s *Suite) NeedsTarget() bool {
	return !slices.ContainsFunc(s.Cases, func(c *dataset.Case) bool { return s.appFor(c) != nil || c.Ready() })
}

// HasService reports whether any app is a service that Assay does not start, whose model calls are live even on replay.
func (s *Suite) HasService() bool {
	for target := range s.apps {
		if target.HTTP != nil && target.Start == nil {
			return true
		}
	}
	return false
}

// HasApp reports whether the suite runs an app, as opposed to grading only ready outputs.
func (s *Suite) HasApp() bool { return s.goApp != nil || len(s.apps) > 0 }
