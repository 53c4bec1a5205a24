package dev.bobbin.engine.codec;

/** Whole values, packed in {@code bytes} from {@code start} to just before {@code end}. */
public record Chunk(Codecs codecs, ClassTable classes, byte[] bytes, int start, int end) {
    public int size() {
        return end - start;
    }

    public ValueReader reader() {
        return readerAt(start);
    }

    public ValueReader readerAt(int position) {
        return new ValueReader(this, position);
    }
}
