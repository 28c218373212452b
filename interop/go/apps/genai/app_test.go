package genai_test

import (
	"testing"

	"example.com/assay/interop/go/apps/genai"
	"example.com/assay/interop/go/apps/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestApp(t *testing.T) { suite.Run(t, genai.Answer) }
