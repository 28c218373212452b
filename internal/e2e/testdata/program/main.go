// Program is an app for a command target. Its argument says what it does.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

func main() {
	stdin, _ := io.ReadAll(os.Stdin)
	var c struct{ ID, Input string }
	_ = json.Unmarshal(stdin, &c)
	post := func(url, body string) string {
		req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
		req.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err.Error()
		}
		defer resp.Body.Close()
		data, _ := io.ReadAll(resp.Body)
		return fmt.Sprint(resp.StatusCode, " ", string(data))
	}
	switch os.Args[1] {
	case "stdin":
		fmt.Printf("got %s", stdin)
	case "input":
		fmt.Print(c.Input)
	case "crash":
		fmt.Fprintln(os.Stderr, "Traceback: it broke")
		os.Exit(3)
	case "ask":
		fmt.Print(post(cmp.Or(os.Getenv("OPENAI_BASE_URL"), "http://models.test/v1")+"/chat/completions", fmt.Sprintf(`{"model":"app","messages":[{"role":"user","content":%q}]}`, c.Input)))
	case "each-provider":
		fmt.Print(post(os.Getenv("ANTHROPIC_BASE_URL")+"/v1/messages", "{}"), post(os.Getenv("GOOGLE_GEMINI_BASE_URL")+"/v1/models/m:generateContent?alt=x", "{}"))
	case "wander":
		base := os.Getenv("OPENAI_BASE_URL")
		host := strings.Join(strings.Split(base, "/")[:3], "/")
		fmt.Print(post(host+"/other-token/http/models.test/chat/completions", "{}"), post(base+"/../../admin", "{}"), post(base+"/%2e%2e/elsewhere/x", "{}"))
	case "parent":
		child := exec.Command(os.Args[0], "child")
		child.Stdout = os.Stdout
		_ = child.Run()
	case "child": // keeps writing a file to show that it is alive, for a minute at most
		for range 3000 {
			_ = os.WriteFile("alive", []byte(time.Now().String()), 0o666)
			time.Sleep(20 * time.Millisecond)
		}
	}
}
