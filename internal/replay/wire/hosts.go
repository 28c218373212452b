package wire

import (
	"slices"
	"strings"

	"example.com/assay/internal/base/text"
)

var (
	providerHosts = text.Set(`api.openai.com api.anthropic.com generativelanguage.googleapis.com aiplatform.googleapis.com
		api.mistral.ai codestral.mistral.ai api.groq.com api.cohere.com api.cohere.ai api.together.xyz api.together.ai
		api.fireworks.ai openrouter.ai api.deepseek.com api.x.ai api.perplexity.ai api.voyageai.com api.jina.ai
		router.huggingface.co api-inference.huggingface.co ai-gateway.vercel.sh gateway.ai.cloudflare.com
		api.portkey.ai ai-gateway.helicone.ai oai.helicone.ai anthropic.helicone.ai models.github.ai
		api.cerebras.ai api.sambanova.ai api.deepinfra.com integrate.api.nvidia.com api.ai21.com api.llama.com ollama.com
		api.moonshot.ai api.moonshot.cn api.z.ai open.bigmodel.cn api.minimax.io inference.baseten.co
		dashscope.aliyuncs.com dashscope-intl.aliyuncs.com`)

	// providerPatterns are for hosts that have a region or a customer's name in them.
	providerPatterns = strings.Fields(`*.api.openai.com *.api.x.ai *.endpoints.huggingface.cloud
		*.openai.azure.com *.openai.azure.us *.openai.azure.cn *.cognitiveservices.azure.com *.api.cognitive.microsoft.com
		*.services.ai.azure.com *.inference.ai.azure.com *.models.ai.azure.com
		*-aiplatform.googleapis.com aiplatform.*.rep.googleapis.com *.prediction.vertexai.goog`)

	// awsServices are the first label of a host such as bedrock-runtime.us-east-1.amazonaws.com.
	awsServices = text.Set("bedrock-runtime bedrock-runtime-fips bedrock-mantle bedrock-agent-runtime")
)

// IsProvider reports whether a host, which may have a port, serves only a provider's API.
func IsProvider(host string) bool {
	host, _, _ = strings.Cut(host, ":")
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return providerHosts[host] || isBedrock(host) || slices.ContainsFunc(providerPatterns, func(pattern string) bool {
		prefix, suffix, _ := strings.Cut(pattern, "*")
		return strings.HasPrefix(host, prefix) && strings.HasSuffix(host, suffix)
	})
}

func isBedrock(host string) bool {
	if private, ok := strings.CutSuffix(host, ".vpce.amazonaws.com"); ok {
		_, private, _ = strings.Cut(private, ".") // the endpoint's id
		host = private + ".amazonaws.com"
	}
	service, rest, _ := strings.Cut(host, ".")
	region, domain, _ := strings.Cut(rest, ".")
	// An S3 bucket can have a service's name, and then "s3" stands where the region would.
	return awsServices[service] && !strings.HasPrefix(region, "s3") && (domain == "amazonaws.com" || domain == "api.aws")
}
