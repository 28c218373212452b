package app_test

import (
	"testing"

	"example.com/assay/evaltest"
	"example.com/assay/interop/go/apps/suite"
	"example.com/assay/interop/go/genkit/app"
)

func TestMain(m *testing.M) { suite.Main(m) }

// Genkit does not start without a key. In replay, Setup lends it a stand-in.
func TestApp(t *testing.T) { suite.Run(t, app.New(evaltest.Setup(t, "genkit")).Answer) }
