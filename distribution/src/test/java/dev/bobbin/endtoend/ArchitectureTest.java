package dev.bobbin.endtoend;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules in docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses BOBBIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.bobbin");

    @ParameterizedTest
    @CsvSource({
        "api, ''",
        "scheduler, ''",
        "minicluster, ''",
        "packages, ''",
        "common, api",
        "engine, api common",
        "driver, api common engine scheduler",
        "executor, api common engine",
        "yarn.master, api common engine executor",
        "yarn.client, api common engine executor yarn.master",
        "yarn.inspect, api common engine executor yarn.master yarn.client"
    })
    void importsRunOneWay(String module, String allowed) {
        var permitted = Stream.concat(Stream.of(module), Stream.of(allowed.split(" ", -1)))
                .filter(name -> !name.isEmpty())
                .flatMap(ArchitectureTest::packagesOf);

        classes()
                .that()
                .resideInAnyPackage(packagesOf(module).toArray(String[]::new))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(
                                permitted,
                                Stream.of("java..", "javax..", "org..", "io.airlift..", "eu.maveniverse..", ""))
                        .toArray(String[]::new))
                .check(BOBBIN);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf("api").toArray(String[]::new))
                .and()
                .resideOutsideOfPackage("dev.bobbin.hadoop")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache..")
                .check(BOBBIN);
    }

    @Test
    void theSchedulerHasNoThreadLockSocketOrClock() {
        noClasses()
                .that()
                .resideInAPackage("dev.bobbin.scheduler..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.concurrent..", "java.net..", "java.nio..", "org.apache..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, System.class, Clock.class, Instant.class)
                .check(BOBBIN);
    }

    @Test
    void onlyTheYarnModulesKnowYarn() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.bobbin.yarn..", "dev.bobbin.minicluster..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop.yarn..")
                .check(BOBBIN);
    }

    @Test
    void elsewhereOnlyThePackagesForFilesKnowHadoop() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.bobbin.yarn..",
                        "dev.bobbin.minicluster..",
                        "dev.bobbin.engine.file..",
                        "dev.bobbin.hadoop",
                        "dev.bobbin.driver.hadoop",
                        "dev.bobbin.columnar")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(BOBBIN);
    }

    @Test
    void thePackagesOfAModuleHaveNoCycles() {
        slices().matching("dev.bobbin.(*).(*)..").should().beFreeOfCycles().check(BOBBIN);
    }

    private static Stream<String> packagesOf(String module) {
        return module.equals("api")
                ? Stream.of(
                        "dev.bobbin",
                        "dev.bobbin.function",
                        "dev.bobbin.spi",
                        "dev.bobbin.launcher",
                        "dev.bobbin.hadoop")
                : Stream.of("dev.bobbin." + module + "..");
    }
}
