"""The document, its alphabets and its marks. Imports nothing else of Kalamos."""
