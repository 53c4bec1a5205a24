package dev.bobbin.cli.shell;

import dev.bobbin.engine.closure.SessionAccess;
import java.io.ByteArrayInputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.SourceFileAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes JShell's classes use {@link Slots} in place of each other's static members, and notes what each method reaches.
 * Code then no longer depends on which class holds a variable, so it is the same when JShell compiles it again.
 */
final class Rewriter {
    static final String SOURCE_FILE = "the prompt";

    /** The class that JShell makes of one snippet. The session's own types are nested in these. */
    private static final Pattern WRAPPER = Pattern.compile("REPL\\.\\$JShell\\$\\d+[A-Z]*");

    private static final Set<String> CALLED_UNSEEN = Set.of(
            "<init>",
            "<clinit>",
            "toString",
            "hashCode",
            "equals",
            "compareTo",
            "readObject",
            "writeObject",
            "readResolve",
            "writeReplace");
    private static final Pattern PLAIN_SUPERTYPE =
            Pattern.compile("REPL\\..*|java\\.lang\\.(Object|Record|Enum|Comparable)|java\\.io\\.Serializable");
    private static final ClassDesc ACCESS = ClassDesc.of(SessionAccess.class.getName());
    private static final DirectMethodHandleDesc LINK = ConstantDescs.ofCallsiteBootstrap(
            ACCESS, "link", ConstantDescs.CD_CallSite, ConstantDescs.CD_int, ConstantDescs.CD_String);

    private final Slots slots;
    private final Map<String, byte[]> originals = new HashMap<>();
    private final ClassFile classFile;

    Rewriter(Slots slots, ClassLoader loader) {
        this.slots = slots;
        var hierarchy = ClassHierarchyResolver.ofResourceParsing(
                        type -> Optional.ofNullable(originals.get(nameOf(type)))
                                .map(ByteArrayInputStream::new)
                                .orElse(null))
                .orElse(ClassHierarchyResolver.ofClassLoading(loader));
        classFile = ClassFile.of(
                ClassFile.ConstantPoolSharingOption.NEW_POOL,
                ClassFile.LineNumbersOption.DROP_LINE_NUMBERS,
                ClassFile.ClassHierarchyResolverOption.of(hierarchy));
    }

    static boolean isWrapper(String className) {
        return WRAPPER.matcher(className).matches();
    }

    /** All classes of one batch must be known before any is rewritten. */
    void learn(String name, byte[] bytes) {
        originals.put(name, bytes);
    }

    byte[] rewrite(byte[] bytes) {
        var model = classFile.parse(bytes);
        var owner = nameOf(model.thisClass().asSymbol());
        if (!isWrapper(owner)) {
            noteType(model, owner);
        }
        return classFile.transformClass(model, (builder, element) -> {
            switch (element) {
                case MethodModel method ->
                    builder.transformMethod(
                            method,
                            MethodTransform.transformingCode(new Body(owner, owner + "#" + method.methodName())));
                case SourceFileAttribute _ -> builder.with(SourceFileAttribute.of(SOURCE_FILE));
                default -> builder.with(element);
            }
        });
    }

    private void noteType(ClassModel model, String type) {
        var supertypes = Stream.concat(model.superclass().stream(), model.interfaces().stream())
                .map(entry -> nameOf(entry.asSymbol()))
                .toList();
        // A library may call any method of a type that it has declared.
        boolean open = !supertypes.stream().allMatch(PLAIN_SUPERTYPE.asMatchPredicate());
        supertypes.forEach(supertype -> slots.reach.add(type, supertype));
        slots.reach.add(Reach.ANY_RECORD, type);
        for (var method : model.methods()) {
            var name = method.methodName().stringValue();
            slots.reach.add("#" + name, type + "#" + name);
            if (open || CALLED_UNSEEN.contains(name)) {
                slots.reach.add(type, type + "#" + name);
            }
        }
    }

    private static String nameOf(ClassDesc type) {
        return type.descriptorString().replaceAll("^L|;$", "").replace('/', '.');
    }

    /** The code of one method. */
    private final class Body implements CodeTransform {
        private final String owner;
        private final String piece;
        private final Set<Label> passed = new HashSet<>();

        Body(String owner, String piece) {
            this.owner = owner;
            this.piece = piece;
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            switch (element) {
                case FieldInstruction field
                when isWrapper(nameOf(field.owner().asSymbol()))
                        && !field.name().equalsString("$assertionsDisabled") -> {
                    boolean reads = field.opcode() == Opcode.GETSTATIC;
                    var type = reads
                            ? MethodTypeDesc.of(field.typeSymbol())
                            : MethodTypeDesc.of(ConstantDescs.CD_void, field.typeSymbol());
                    access(
                            code,
                            reads ? SessionAccess.GET : SessionAccess.SET,
                            type,
                            field.name().stringValue(),
                            field.type().stringValue());
                }
                case InvokeInstruction call
                when isAnotherSnippet(nameOf(call.owner().asSymbol())) ->
                    access(
                            code,
                            SessionAccess.CALL,
                            call.typeSymbol(),
                            call.name().stringValue(),
                            call.type().stringValue());
                default -> {
                    note(code, element);
                    code.with(element);
                }
            }
        }

        private void note(CodeBuilder code, CodeElement element) {
            switch (element) {
                case InvokeInstruction call ->
                    noteUse(call.owner().asSymbol(), call.name().stringValue());
                case FieldInstruction field -> noteUse(field.owner().asSymbol(), "<clinit>");
                case InvokeDynamicInstruction lambda ->
                    lambda.bootstrapArgs().forEach(argument -> {
                        if (argument instanceof DirectMethodHandleDesc target) {
                            noteUse(target.owner(), target.methodName());
                        }
                    });
                case LabelTarget target -> passed.add(target.label());
                case BranchInstruction branch
                when passed.contains(branch.target()) -> code.invokestatic(ACCESS, "checkStop", ConstantDescs.MTD_void);
                default -> {}
            }
        }

        private boolean isAnotherSnippet(String type) {
            return isWrapper(type) && !type.equals(owner);
        }

        private void noteUse(ClassDesc target, String method) {
            var type = nameOf(target);
            if (type.startsWith("REPL.")) {
                slots.reach.add(piece, type);
                slots.reach.add(
                        piece,
                        (isWrapper(type) || method.startsWith("<") || method.startsWith("lambda$") ? type : "") + "#"
                                + method);
            }
        }

        private void access(CodeBuilder code, String kind, MethodTypeDesc type, String name, String descriptor) {
            int slot = slots.numberOf(name, descriptor);
            if (!kind.equals(SessionAccess.SET)) {
                slots.reach.add(piece, slot);
            }
            code.invokedynamic(DynamicCallSiteDesc.of(LINK, kind, type, slot, name));
        }
    }
}
