package dev.bobbin.engine.codec;

/** The first byte of every value. */
final class Tag {
    static final byte NULL = 0;
    static final byte STRING = 1;
    static final byte LONG = 2;
    static final byte INT = 3;
    static final byte DOUBLE = 4;
    static final byte PAIR = 5;
    static final byte BYTES = 6;
    static final byte BOOLEAN = 7;
    static final byte FLOAT = 8;
    static final byte SHORT = 9;
    static final byte BYTE = 10;
    static final byte CHAR = 11;
    static final byte INTS = 12;
    static final byte LONGS = 13;
    static final byte DOUBLES = 14;
    static final byte ENUM = 15;
    static final byte RECORD = 16;
    static final byte ARRAY = 17;
    static final byte ARRAY_LIST = 18;
    static final byte IMMUTABLE_LIST = 19;
    static final byte OPTIONAL = 20;
    static final byte GROUP = 21;
    static final byte LARGE_GROUP = 22;
    static final byte PART = 23;
    static final byte OTHER = 24;

    private Tag() {}
}
