package traces

import (
	"cmp"

	"example.com/assay/eval"
)

// passagesOf reads what a retriever found, or what a reranker kept.
func passagesOf(s *span) (passages []eval.Passage) {
	a := s.attributes
	for _, key := range []string{"reranker.output_documents", "retrieval.documents"} {
		for _, d := range a.indexed(key) {
			passages = append(passages, newPassage(d.get("document.id"), d.get("document.content"), d.get("document.metadata")))
		}
		if passages != nil {
			return passages
		}
	}
	if passages = documentsIn(cmp.Or(a.get("gen_ai.retrieval.documents"), a.get(outputKeys...)), false); passages != nil {
		return passages
	}
	return queryResults(s)
}

// documentsIn reads a list of documents. With certain, it takes only LangChain's, which nothing else looks like.
func documentsIn(v *value, certain bool) (passages []eval.Passage) {
	v = v.decoded()
	for _, d := range cmp.Or(v.get("documents", "docs", "nodes", "results", "outputs", "output"), v).list() {
		d = cmp.Or(d.get("kwargs", "node"), d)
		switch content := d.get("pagecontent", "content", "text", "document"); {
		case certain && d.get("pagecontent") == nil:
			return nil
		case d.isText():
			passages = append(passages, eval.Passage{Text: d.text()})
		case content != nil || d.get("id") != nil:
			p := newPassage(d.get("id"), content, cmp.Or(d.get("metadata"), d))
			passages = append(passages, p)
		}
	}
	return passages
}

// queryResults reads the events in which OpenLLMetry records what a vector database found.
func queryResults(s *span) (passages []eval.Passage) {
	for _, e := range s.events {
		if a := e.attributes; e.name == "db.query.result" {
			metadata := a.get("db.query.result.metadata")
			content := cmp.Or(a.get("db.query.result.document"), metadata.decoded().get("text", "content"))
			passages = append(passages, newPassage(a.get("db.query.result.id"), content, metadata))
		}
	}
	return passages
}

func newPassage(id, content, metadata *value) eval.Passage {
	metadata = metadata.decoded()
	return eval.Passage{
		ID:    cmp.Or(id, metadata.get("id", "source", "filename", "url")).text(),
		Title: metadata.get("title").text(),
		Text:  content.text(),
	}
}
