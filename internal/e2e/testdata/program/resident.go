package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

// startUp adds a line to the file "starts", and does what the words in $START say.
func startUp() {
	starts, _ := os.OpenFile("starts", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666)
	fmt.Fprintf(starts, "port=%s %s\n", os.Getenv("PORT"), os.Getenv("SSL_CERT_FILE"))
	fmt.Println("Loading.")
	for word := range strings.FieldsSeq(os.Getenv("START")) {
		switch word {
		case "embed":
			ask("the corpus")
		case "crash":
			crash()
		case "alone": // as one that locks its database
			if os.Mkdir("lock", 0o777) != nil {
				crash()
			}
		case "parent":
			_ = exec.Command(os.Args[0], "child").Start()
		case "gated":
			for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") {
				time.Sleep(10 * time.Millisecond)
			}
		default:
			pause, _ := time.ParseDuration(word)
			log.Print("Warming up.")
			time.Sleep(pause)
		}
	}
}

var asked []string

// answer does what an input says. Any other input goes to the model.
func answer(input string) string {
	asked = append(asked, input)
	if os.Getenv("FLAKY") != "" && rand.IntN(50) == 0 {
		defer crash()
	}
	switch input {
	case "die":
		crash()
	case "hang":
		time.Sleep(time.Minute)
	case "recall":
		return strings.Join(asked[max(0, len(asked)-3):], ",")
	case "late":
		defer time.AfterFunc(50*time.Millisecond, func() { ask("late") })
	}
	if said, ok := strings.CutPrefix(input, "say "); ok {
		return said
	}
	return ask(input)
}

func readLines() {
	for in := bufio.NewReader(os.Stdin); ; {
		line, err := in.ReadBytes('\n')
		if err != nil {
			time.Sleep(100 * time.Millisecond) // for a late call
			return
		}
		var c question
		_ = json.Unmarshal(line, &c)
		if printed, ok := strings.CutPrefix(c.Input, "print "); ok {
			fmt.Println(printed)
			continue
		}
		_ = json.NewEncoder(os.Stdout).Encode(answer(c.Input))
		if c.Input == "say goodbye" {
			return
		}
	}
}

func serve() {
	listener, err := net.Listen("tcp", "127.0.0.1:"+os.Getenv("PORT"))
	if err != nil {
		log.Fatal(err)
	}
	_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var c question
		_ = json.NewDecoder(r.Body).Decode(&c)
		switch c.Input {
		case "fail":
			log.Print("Traceback: no such order")
			w.WriteHeader(http.StatusInternalServerError)
		case "die mid-reply": // with no length or chunks to show that there was more
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\nHalf an answer")
			crash()
		case "say goodbye":
			w.Header().Set("Connection", "close")
			_ = listener.Close()
			fallthrough
		default:
			fmt.Fprint(w, answer(c.Input))
		}
	}))
	time.Sleep(200 * time.Millisecond) // for the last reply
}
