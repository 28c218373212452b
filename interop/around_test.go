package interop

import (
	"maps"
	"slices"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

// A fate is what becomes of a client's call in replay, on a machine that has the keys and can reach the provider.
type fate struct {
	Outcome        string
	Replayed, Live bool
}

var (
	replayed = fate{Outcome: "pass", Replayed: true}
	refused  = fate{Outcome: "invalid"}
	missed   = fate{Outcome: "pass", Live: true}
)

const unseen = "no model call of the app's came through Assay"

var gatewayKey = []string{"GATEWAY_KEY=" + mock.GatewayKey}

// clients has the fate of each, and what the summary then says. docs/libraries.md tells users the same.
var clients = map[string]struct {
	app
	fate fate
	says string
}{
	"go/transport": {app{program: "go/around/transport", start: goTest}, refused, "a transport of its own"},
	"go/grpc":      {app{program: "go/around/grpc", start: goTest}, missed, unseen},

	"python/aiohttp":           {app{program: "python/around/aiohttp.py"}, missed, unseen},
	"python/aiohttp-trust-env": {app{program: "python/around/aiohttp.py --trust-env"}, replayed, " 0 live"},
	"python/gateway":           {app{program: "python/around/gateway.py", env: gatewayKey}, missed, "to gateway.accounts.test"},
	"python/gateway-listed":    {app{program: "python/around/gateway.py", env: gatewayKey, header: "record: [gateway.accounts.test]"}, replayed, " 0 live"},
	"python/grpc":              {app{program: "python/around/grpc.py"}, refused, "cannot be recorded"},
	"python/websocket":         {app{program: "python/around/websocket.py"}, refused, "cannot be recorded"},

	"js/https":        {app{program: "js/around/https.mjs"}, replayed, " 0 live"},
	"js/https-agent":  {app{program: "js/around/https.mjs --agent"}, replayed, " 0 live"},
	"js/https-node20": {app{program: "js/around/https.mjs --agent", node: "20"}, replayed, " 0 live"},
}

func TestAround(t *testing.T) {
	assay := command(t, "../cmd/assay")[0]
	for _, name := range slices.Sorted(maps.Keys(clients)) {
		t.Run(name, func(t *testing.T) {
			client := clients[name]
			p := newProject(t, assay, "testdata/around.yaml", client.app)
			p.env = append(trust(p.providers), p.env...)
			p.run(t, "update", withKeys)
			r := p.run(t, "replay", withKeys)
			wantEqual(t, "the fate", client.fate, fate{r.outcomes[0], r.usage.Replayed > 0, len(r.reached) > 0})
			testkit.Contains(t, r.printed, client.says)
		})
	}
}
