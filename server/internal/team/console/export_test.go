package console

var Pages = pages
