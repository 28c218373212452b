package proxy

import (
	"crypto/x509"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/testkit"
)

func TestWhichBaseURLsAreRewritten(t *testing.T) {
	t.Setenv("OPENAI_API_BASE", "http://inherited.test/v1/")
	t.Setenv("ANTHROPIC_BASE_URL", "http://overridden.test")
	g := admit(t, Program{
		Dir: testkit.Files{".env": "OPENAI_BASE_URL=https://gateway.test/v1"}.Dir(t),
		Env: variables{
			"ANTHROPIC_BASE_URL": "", "OLLAMA_HOST": "localhost", "GROQ_BASE_URL": "http://[::1]:80/groq", "CO_API_URL": "no URL",
			"AZURE_OPENAI_ENDPOINT": "https://azure.test", "AZURE_API_BASE": "http://127.0.0.1:1", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": "http://signed.test",
		},
	}, tapeIn("", replay.Update))
	want := variables{
		"OPENAI_API_BASE": "/http/inherited.test/v1/", "OLLAMA_HOST": "/http/localhost:11434",
		"GROQ_BASE_URL": "/http/%5B::1%5D/groq", "AZURE_API_BASE": "/http/127.0.0.1:1",
	}
	for _, name := range append(signedVariables, baseVariables...) {
		if got := strings.TrimPrefix(g.env[name], "http://"+g.proxy.addr+"/"+g.token); got != want[name] {
			t.Errorf("%s is %q, want %q", name, got, want[name])
		}
	}
}

func TestStandIns(t *testing.T) {
	for name, test := range map[string]struct {
		mode         replay.Mode
		program      Program
		files        testkit.Files
		given, spare string
	}{
		"none is set":      {given: "OPENAI_API_KEY ANTHROPIC_API_KEY GEMINI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY AWS_SECRET_ACCESS_KEY", spare: "AZURE_OPENAI_API_KEY"},
		"when recording":   {mode: replay.Update, spare: "OPENAI_API_KEY AWS_ACCESS_KEY_ID AWS_EC2_METADATA_DISABLED"},
		"one of two names": {program: Program{Env: variables{"GEMINI_API_KEY": "k"}}, spare: "GOOGLE_API_KEY GEMINI_API_KEY"},
		"other logins":     {program: Program{Env: variables{"ANTHROPIC_PROFILE": "p", "AWS_PROFILE": "p"}}, spare: "ANTHROPIC_API_KEY AWS_ACCESS_KEY_ID"},
		"Azure in use":     {program: Program{Env: variables{"AZURE_OPENAI_ENDPOINT": "https://azure.test"}}, given: "AZURE_OPENAI_API_KEY"},
		"named but unset":  {program: Program{Env: variables{"AZURE_OPENAI_API_KEY": ""}}, given: "AZURE_OPENAI_API_KEY"},
		"meant as blank":   {program: Program{Blank: []string{"GROQ_API_KEY"}}, spare: "GROQ_API_KEY"},
		"in .env":          {files: testkit.Files{".env": "OPENAI_API_KEY=k\nGROQ_API_KEY=\n# XAI_API_KEY=k"}, given: "GROQ_API_KEY XAI_API_KEY", spare: "OPENAI_API_KEY"},
		"an AWS login":     {program: Program{Env: variables{"HOME": "."}}, files: testkit.Files{".aws/config": "[default]\nsso_session = a"}, spare: "AWS_ACCESS_KEY_ID"},
		"an AWS region":    {program: Program{Env: variables{"HOME": "."}}, files: testkit.Files{".aws/config": "[default]\nregion = a"}, given: "AWS_ACCESS_KEY_ID"},
	} {
		t.Run(name, func(t *testing.T) {
			if test.program.Dir = test.files.Dir(t); test.mode == "" {
				test.mode = replay.Replay
			}
			env := admit(t, test.program, tapeIn("", test.mode)).env
			for names, want := range map[string]string{test.given: standIn, test.spare: ""} {
				for name := range strings.FieldsSeq(names) {
					if env[name] != want {
						t.Errorf("%s is %q, want %q", name, env[name], want)
					}
				}
			}
		})
	}
}

func TestBundlesKeepTheUsersRoots(t *testing.T) {
	own, err := newAuthority()
	testkit.Must(t, err)
	const key = "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n"
	dir := testkit.Files{"certs/own.pem": key + string(own.pem)}.Dir(t)
	g := admit(t, Program{Dir: dir, Env: variables{"REQUESTS_CA_BUNDLE": "certs", nodeRoots: "certs/own.pem"}}, tapeIn("", replay.Live))
	recorder := string(g.proxy.ca.pem)
	for name, want := range map[string]string{
		"REQUESTS_CA_BUNDLE": string(own.pem) + recorder,
		nodeRoots:            string(own.pem) + recorder,
		"SSL_CERT_FILE":      string(Program{}.roots(theSystem)) + recorder,
	} {
		if got := testkit.ReadFile(t, g.env[name]); got != want {
			t.Errorf("%s holds:\n%s", name, got)
		}
	}
}

// Python checks these from version 3.13.
func TestCertificatesPassStrictChecks(t *testing.T) {
	ca, err := newAuthority()
	testkit.Must(t, err)
	cert, err := ca.leaf("::1")
	testkit.Must(t, err)
	root, leaf := ca.root.Leaf, cert.Leaf
	if len(root.SubjectKeyId) == 0 || len(leaf.AuthorityKeyId) == 0 || root.KeyUsage&x509.KeyUsageCertSign == 0 || leaf.IsCA {
		t.Errorf("the root is %+v\nand the leaf %+v", root, leaf)
	}
	testkit.Must(t, leaf.VerifyHostname("::1"))
}

func TestNodeKeepsItsOwnOptions(t *testing.T) {
	dir := filepath.Join(testkit.Files{"my tmp/a": ""}.Dir(t), "my tmp")
	got, err := Program{Env: variables{"NODE_OPTIONS": "--import tsx"}}.preloadNode(dir)
	testkit.Must(t, err)
	testkit.Contains(t, got, `NODE_OPTIONS=--require "`, "my tmp", `preload.cjs" --import tsx`)
	testkit.Contains(t, testkit.ReadFile(t, filepath.Join(dir, "preload.cjs")), nodeProxy, noReplyHeader)
}
