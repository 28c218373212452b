// Program is an app for a command target, or a service to start. Its argument says what it does.
package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

type question struct{ ID, Input string }

func main() {
	switch os.Args[1] {
	case "lines":
		startUp()
		readLines()
	case "serve":
		startUp()
		serve()
	case "child": // keeps writing a file to show that it is alive, for a minute at most
		for range 3000 {
			_ = os.WriteFile("alive", []byte(time.Now().String()), 0o666)
			time.Sleep(20 * time.Millisecond)
		}
	default:
		answerOnce()
	}
}

func answerOnce() {
	stdin, _ := io.ReadAll(os.Stdin)
	var c question
	_ = json.Unmarshal(stdin, &c)
	switch os.Args[1] {
	case "stdin":
		fmt.Printf("got %s", stdin)
	case "input":
		fmt.Print(c.Input)
	case "env":
		fmt.Print(os.ExpandEnv(c.Input))
	case "crash":
		crash()
	case "ask":
		fmt.Print(ask(c.Input))
	case "own-url": // as one that sets its base URL in code
		fmt.Print(chat(os.Getenv("OWN_URL"), c.Input))
	case "pinned":
		http.DefaultTransport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		chat(os.Getenv("OWN_URL"), c.Input)
		fmt.Print("Sorry, try again later.")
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
	}
}

func crash() {
	fmt.Fprintln(os.Stderr, "Traceback: it broke")
	os.Exit(3)
}

// ask finds its model as an SDK does.
func ask(prompt string) string {
	return chat(cmp.Or(os.Getenv("OPENAI_BASE_URL"), "http://models.test/v1"), prompt)
}

func chat(base, prompt string) string {
	return post(base+"/chat/completions", fmt.Sprintf(`{"model":"app","messages":[{"role":"user","content":%q}]}`, prompt))
}

func post(url, body string) string {
	req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	return fmt.Sprint(resp.StatusCode, " ", string(data))
}
