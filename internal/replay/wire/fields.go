package wire

import (
	"bytes"
	"mime"
	"mime/multipart"
	"net/url"

	"example.com/assay/internal/base/text"
)

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// fields says what the top level of a request's body has.
type fields struct {
	model  bool // the name of a model
	input  bool // something to give a model
	prompt bool // an input that little but a model takes
	grant  bool // an OAuth grant
}

var (
	modelKeys = text.Set("model model_id modelId model_name modelName")
	grantKeys = text.Set("grant_type grantType")
	// inputKeys leaves out words such as text and query, which any record or search may have beside a model.
	inputKeys  = text.Set("messages prompt input inputs contents instances documents texts chat_history")
	uploadKeys = text.Set("prompt file image image[] audio")
)

// fieldsOf goes by the body before its type, as many clients send JSON under the wrong one.
func fieldsOf(contentType string, body []byte) fields {
	if v := value(body); v.kind() == '{' {
		return jsonFields(v)
	}
	if mediaType(contentType) == multipartType {
		_, params, _ := mime.ParseMediaType(contentType)
		return multipartFields(multipart.NewReader(bytes.NewReader(body), params["boundary"]))
	}
	if !bytes.Contains(body, []byte("grant_type=")) {
		return fields{}
	}
	form, _ := url.ParseQuery(string(body))
	return fields{grant: form.Has("grant_type")}
}

func jsonFields(body value) (has fields) {
	for key, v := range body.members() {
		switch {
		case modelKeys[key]:
			has.model = has.model || v.text() != ""
		case grantKeys[key]:
			has.grant = true
		case inputKeys[key] && v.kind() != 'n':
			has.input = true
			has.prompt = has.prompt || key == "prompt" && (v.kind() == '"' || v.kind() == '[') ||
				key == "messages" && v.first().get("role") != nil || key == "contents" && v.first().get("parts") != nil
		}
	}
	return has
}

func multipartFields(r *multipart.Reader) (has fields) {
	for {
		part, err := r.NextRawPart()
		if err != nil {
			return has
		}
		name := part.FormName()
		has.model = has.model || modelKeys[name] && part.FileName() == ""
		has.input = has.input || uploadKeys[name]
		has.grant = has.grant || grantKeys[name]
	}
}
