package mock

import (
	"encoding/binary"
	"hash/crc32"
	"net/http"
	"strings"
	"unicode"
)

// embeddings is OpenAI's Embeddings API.
func embeddings(r request) (string, func(http.ResponseWriter)) {
	var data []any
	for i, text := range r.body.Get("input").Array() {
		var embedding any = vector(text.Str)
		if r.body.Get("encoding_format").Str == "base64" {
			packed, err := binary.Append(nil, binary.LittleEndian, embedding)
			must(err)
			embedding = packed
		}
		data = append(data, object{"object": "embedding", "index": i, "embedding": embedding})
	}
	usage := object{"prompt_tokens": inputTokens, "total_tokens": inputTokens}
	return "embeddings", func(w http.ResponseWriter) {
		writeJSON(w, r, object{"object": "list", "model": r.body.Get("model").Str, "data": data, "usage": usage})
	}
}

// vector counts the words of a text, so that texts that share words are near.
func vector(text string) []float32 {
	v := make([]float32, 1536)
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		v[crc32.ChecksumIEEE([]byte(word))%uint32(len(v))] += 0.1
	}
	return v
}
