package traces

import "cmp"

// Langfuse keeps these apart from a span's attributes. They are given the names
// under which its own SDKs send them, so that those spans are read in the same way.
const (
	langfuseType   = "langfuse.observation.type"
	langfuseInput  = "langfuse.observation.input"
	langfuseOutput = "langfuse.observation.output"
	langfuseUsage  = "langfuse.observation.usage_details"
	langfuseModel  = "langfuse.observation.model.name"
	langfuseCost   = "langfuse.observation.cost_details"
)

// wholeTrace is the id of the span that stands for Langfuse's record of a trace.
const wholeTrace = "the trace"

func readObservation(v *value) *span {
	s := &span{
		id:         v.get("id").text(),
		parent:     cmp.Or(v.get("parentobservationid").text(), wholeTrace),
		name:       v.get("name").text(),
		start:      instant(v.get("starttime")),
		end:        instant(v.get("endtime")),
		attributes: readAttributes(v.get("metadata").decoded().get("attributes")),
	}
	for key, m := range map[string]*value{
		langfuseType:   v.get("type"),
		langfuseInput:  v.get("input"),
		langfuseOutput: v.get("output"),
		langfuseModel:  v.get("model", "providedmodelname"),
		langfuseUsage:  v.get("usagedetails", "usage"),
		langfuseCost:   v.get("costdetails"),
	} {
		if m != nil {
			s.attributes[key] = m
		}
	}
	if v.get("level").text() == "ERROR" {
		s.failure = cmp.Or(v.get("statusmessage").text(), "error")
	}
	return s
}

func readLangfuseTrace(v *value) *span {
	s := &span{id: wholeTrace, start: instant(v.get("timestamp")), attributes: attributes{langfuseType: textValue("chain")}}
	s.end = s.start + int64(min(v.get("latency").number(), 1e9)*1e9)
	for key, m := range map[string]*value{langfuseInput: v.get("input"), langfuseOutput: v.get("output")} {
		if inner := parse([]byte(m.text())); m.isText() && inner.isText() { // a trace's download has its text as JSON
			m = inner
		}
		s.attributes[key] = m
	}
	return s
}
