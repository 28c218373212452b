package corpus_test

import (
	"testing"

	"example.com/assay/evaltest"
	"example.com/assay/internal/testkit"
	"example.com/assay/interop/go/apps/corpus"
	"example.com/assay/interop/go/apps/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestApp(t *testing.T) {
	bot, err := corpus.New(evaltest.Setup(t, "index"))
	testkit.Must(t, err)
	suite.Run(t, bot.Answer)
}
