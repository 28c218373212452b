package llm

import (
	"fmt"
	"strings"
)

// schemaRemedy is for a server that cannot hold a model to a schema.
const schemaRemedy = "add schema_in: prompt to the model's settings"

// remedy says what the user can do about e, or returns "". It knows which settings were sent, as e cannot.
func (c *client) remedy(e *Error) string {
	says := func(marks ...string) bool { return containsAny(strings.ToLower(e.Message), marks...) }
	// Some servers report a field that they do not know as an error of their own.
	refusedField := e.Kind == Rejected || e.Kind == Unavailable && e.Status != 0 && says("support")
	switch {
	case e.Kind == BadKey:
		return "check " + c.keyEnv
	case e.Kind == CutOff && says("context_window", "model_length"):
		return "shorten the case, or use a model with a larger context"
	case e.Kind == CutOff && c.cfg.MaxTokens > 0:
		return fmt.Sprintf("max_tokens is %d, so raise it", c.cfg.MaxTokens)
	case e.Kind == CutOff:
		return "set a higher max_tokens"
	case e.Kind == TooLong && says("tokens per"):
		return "waiting cannot help, so shorten the case, lower max_tokens or raise the account's limit"
	case e.Kind == Refused && says("reasoning_extraction"):
		return "take any request for the model's reasoning out of the criteria"
	case e.Kind == Refused:
		return "if it always refuses this case, use another model"
	case refusedField && c.cfg.Temperature != nil && says("temperature"):
		return "remove temperature from the model's settings"
	case refusedField && c.cfg.SchemaIn != inPrompt && says("response_format", "json_schema", "output_config.format", "outputconfig", "textformat", "jsonschema", "json mode", "structured output"),
		e.Kind == Unfinished && c.cfg.SchemaIn != inPrompt && says("schema_enforcement_failed", onlyReasoning):
		return schemaRemedy
	case e.Kind == Unfinished && says(onlyReasoning):
		return "turn off the server's reasoning parser, or the model's thinking"
	case refusedField && says("max_completion_tokens") && c.cfg.MaxTokens > 0 && c.cfg.MaxTokensField != "max_tokens" && says("unrecognized", "unknown", "extra", "unsupported parameter"):
		return "add max_tokens_field: max_tokens to the model's settings"
	case e.Kind == UnknownModel && says("for api version v1,"):
		return "previews and -latest names need GOOGLE_GENAI_API_VERSION=beta"
	}
	return ""
}
