package dev.millrace.integration;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayeringTest {
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.millrace");

    /** An API package is left out: it holds both the words that internals use and the entry points that use them. */
    @ParameterizedTest
    @ValueSource(strings = {"dev.millrace", "dev.millrace.formats", "dev.millrace.jdbc"})
    void internalPackagesFormNoCycle(String module) {
        slices().matching(module + ".internal.(**)").should().beFreeOfCycles().check(LIBRARY);
    }

    @Test
    void loadingATableKnowsNoDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage("..jdbc.internal.load..", "..jdbc.internal.query..", "..jdbc.internal.dialect..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..postgres..", "..postgresql..", "..sqlite..", "..mariadb..", "..h2..", "..sqlserver..")
                .check(LIBRARY);
    }

    @Test
    void stepsDoNotKnowTheEngineThatRunsThem() {
        noClasses()
                .that()
                .resideInAPackage("dev.millrace.internal.steps..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.millrace.internal.run..")
                .check(LIBRARY);
    }

    @Test
    void theLibraryNeitherPrintsNorExits() {
        noClasses()
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(LIBRARY);
    }

    @Test
    void eachPackageSaysItsJob() {
        assertThat(Project.filesIn(Project.ROOT, ".java").stream()
                        .filter(file -> Project.ROOT.relativize(file).toString().matches("[^/]+/src/main/java/dev/.*"))
                        .map(file -> file.resolveSibling("package-info.java"))
                        .distinct())
                .isNotEmpty()
                .allSatisfy(info -> assertThat(info).content().startsWith("/**").contains("@NullMarked"));
    }
}
