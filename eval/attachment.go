package eval

// An Attachment is an image or a PDF that the user sends.
type Attachment struct {
	// Path is the file. In a dataset it starts from the case file's folder, and in Go from
	// the package's. A target is given the absolute path.
	Path string `json:"path" doc:"shorthand,required"`
	// MediaType is image/png, image/jpeg, image/gif, image/webp or application/pdf. Assay
	// sets it from the file's content, and refuses one that disagrees.
	MediaType string `json:"media_type,omitzero"`
}
