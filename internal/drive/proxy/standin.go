package proxy

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/wire"
)

const standIn = "assay-stand-in-key"

// A credential is what an SDK will not start without, though replay needs none.
type credential struct {
	keys   []string // each gets a stand-in, unless one is set
	others []string // signs that the app logs in another way, which a key would override
	signs  []string // for Azure, whose key alone makes some apps switch to it; one must be there, or a recording
}

var credentials = []credential{
	{keys: endpoint.OpenAI.KeyEnvs},
	{keys: endpoint.Anthropic.KeyEnvs[:1], others: strings.Fields("ANTHROPIC_AUTH_TOKEN ANTHROPIC_PROFILE ANTHROPIC_CONFIG_DIR ANTHROPIC_FEDERATION_RULE_ID")},
	{keys: endpoint.Gemini.KeyEnvs, others: strings.Fields("GOOGLE_GENAI_USE_VERTEXAI GOOGLE_GENAI_USE_ENTERPRISE")},
	{keys: []string{"GOOGLE_GENERATIVE_AI_API_KEY"}},
	{keys: []string{"AZURE_OPENAI_API_KEY"}, others: azureLogins, signs: strings.Fields(
		"AZURE_OPENAI_ENDPOINT AZURE_OPENAI_BASE_PATH AZURE_OPENAI_API_INSTANCE_NAME AZURE_OPENAI_API_VERSION OPENAI_API_VERSION")},
	{keys: []string{"AZURE_API_KEY"}, others: azureLogins, signs: strings.Fields("AZURE_API_BASE AZURE_RESOURCE_NAME")},
	{keys: strings.Fields("CO_API_KEY COHERE_API_KEY")},
	{keys: strings.Fields("TOGETHER_API_KEY TOGETHER_AI_API_KEY")},
	{keys: []string{"CEREBRAS_API_KEY"}}, {keys: []string{"DEEPSEEK_API_KEY"}}, {keys: []string{"FIREWORKS_API_KEY"}},
	{keys: []string{"GROQ_API_KEY"}}, {keys: []string{"MISTRAL_API_KEY"}}, {keys: []string{"OPENROUTER_API_KEY"}},
	{keys: []string{"PERPLEXITY_API_KEY"}}, {keys: []string{"VOYAGE_API_KEY"}}, {keys: []string{"XAI_API_KEY"}},
}

var azureLogins = strings.Fields("AZURE_OPENAI_AD_TOKEN AZURE_AD_TOKEN AZURE_CLIENT_ID")

var aws = credential{keys: strings.Fields("AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY"), others: strings.Fields(`AWS_PROFILE AWS_DEFAULT_PROFILE
	AWS_BEARER_TOKEN_BEDROCK AWS_WEB_IDENTITY_TOKEN_FILE AWS_CONTAINER_CREDENTIALS_RELATIVE_URI AWS_CONTAINER_CREDENTIALS_FULL_URI`)}

// standIns returns the variables that let the program's SDKs start with no keys.
func (p Program) standIns() (env []string) {
	wanted := credentials
	if !p.hasAWSProfile() {
		wanted = append(slices.Clip(wanted), aws)
	}
	for _, key := range p.missing(wanted) {
		env = append(env, key+"="+standIn)
	}
	if !p.has("AWS_EC2_METADATA_DISABLED") {
		env = append(env, "AWS_EC2_METADATA_DISABLED=true")
	}
	return env
}

func (p Program) missing(wanted []credential) (keys []string) {
	for _, c := range wanted {
		if p.lacks(c) {
			keys = append(keys, c.keys...)
		}
	}
	return keys
}

func (p Program) lacks(c credential) bool {
	named := false // by the target, with a value from a variable that is not set
	for _, key := range c.keys {
		if slices.Contains(p.Blank, key) || p.has(key) {
			return false
		}
		_, ok := p.Env[key]
		named = named || ok
	}
	return named || !p.has(c.others...) && (c.signs == nil || p.has(c.signs...) || slices.ContainsFunc(p.Recorded, isAzure))
}

func isAzure(host string) bool { return wire.IsProvider(host) && strings.Contains(host, ".azure.") }

var awsLogin = text.LazyRegexp(`(?im)^\s*(aws_access_key_id|credential_process|role_arn|sso_\w+|login_session)\s*=`)

// hasAWSProfile reports whether AWS's files say how to log in.
func (p Program) hasAWSProfile() bool {
	home, _ := os.UserHomeDir()
	for variable, name := range map[string]string{"AWS_SHARED_CREDENTIALS_FILE": "credentials", "AWS_CONFIG_FILE": "config"} {
		if awsLogin().Match(p.read(cmp.Or(p.getenv(variable), filepath.Join(cmp.Or(p.getenv("HOME"), home), ".aws", name)))) {
			return true
		}
	}
	return false
}
