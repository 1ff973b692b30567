; The Windows installer, for one user. Run build.py on Windows first, and then `makensis packaging/installer.nsi`.

Unicode true
; A 64-bit installer runs under a wine that has no 32-bit half. Not every build of NSIS can make one.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
    Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WordFunc.nsh
!include ..\build\version.nsh

!define CONTENTS "$INSTDIR\edgestudio-files"
!define CONSOLE "$INSTDIR\edgestudio.exe"
!define WINDOW "$INSTDIR\edgestudio-window.exe"
!define UNINSTALLER "$INSTDIR\uninstall-edgestudio.exe"
!define SHORTCUT "$SMPROGRAMS\EdgeStudio.lnk"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\EdgeStudio"
!define EXTENSION_KEY "Software\Classes\.edgestudio"
!define TYPE "EdgeStudio.Project"
!define TYPE_KEY "Software\Classes\${TYPE}"
!define USER_HIVE -2147483647  ; HKEY_CURRENT_USER
!define NOT_FOUND 2

Name "EdgeStudio"
OutFile "..\dist\EdgeStudio-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\EdgeStudio"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation
BrandingText "EdgeStudio ${VERSION}"

!define MUI_ICON "..\build\edgestudio.ico"
!define MUI_UNICON "..\build\edgestudio.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "..\build\banner.bmp"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "EdgeStudio will be removed. Your projects, exports and settings stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro RequireEnded program
    ${DoWhile} ${FileExists} "${program}"
        ClearErrors
        FileOpen $0 "${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "EdgeStudio is running. Close it, and try again." /SD IDCANCEL IDRETRY`
            Abort "EdgeStudio is running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

; The folder itself may hold the user's files, so only what was installed is named.
!macro RemoveProgram
    !insertmacro RequireEnded "${WINDOW}"
    !insertmacro RequireEnded "${CONSOLE}"
    RMDir /r "${CONTENTS}"
    Delete "${WINDOW}"
    Delete "${CONSOLE}"
!macroend

; Adds (+) or removes (-) the folder in the user's Path. NSIS would cut a long one short, so that is left alone.
!macro ChangePath sign
    StrCpy $1 0
    System::Call 'advapi32::RegGetValueW(p ${USER_HIVE}, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i r1r1) i .r3'
    StrLen $2 ";$INSTDIR"
    IntOp $1 $1 / 2
    IntOp $1 $1 + $2
    ${If} $3 = 0
    ${OrIf} $3 = ${NOT_FOUND}
    ${AndIf} $1 < ${NSIS_MAX_STRLEN}
        ReadRegStr $0 HKCU Environment Path
        ${WordAdd} $0 ";" "${sign}$INSTDIR" $0
        ${If} $0 == ""
            DeleteRegValue HKCU Environment Path
        ${Else}
            WriteRegExpandStr HKCU Environment Path $0
        ${EndIf}
        SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
    ${Else}
        MessageBox MB_OK "Your Path variable is too long to change here, and was left alone. The command line is in $INSTDIR." /SD IDOK
    ${EndIf}
!macroend

!macro AnnounceFileTypes
    System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath $INSTDIR
    File /r "..\dist\edgestudio\*"
    WriteUninstaller "${UNINSTALLER}"

    WriteRegStr HKCU "${APP_KEY}" DisplayName EdgeStudio
    WriteRegStr HKCU "${APP_KEY}" Publisher EdgeStudio
    WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APP_KEY}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${APP_KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${APP_KEY}" UninstallString '"${UNINSTALLER}"'
    WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
    WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1

    WriteRegStr HKCU "${EXTENSION_KEY}" "" "${TYPE}"
    WriteRegStr HKCU "${TYPE_KEY}" "" "EdgeStudio project"
    WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "${WINDOW},0"
    WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${WINDOW}" "%1"'
    !insertmacro AnnounceFileTypes
    !insertmacro ChangePath +
    CreateShortcut /NoWorkingDir "${SHORTCUT}" "${WINDOW}"

    DetailPrint "Compiling the engine for this processor, which can take a minute..."
    nsExec::ExecToLog '"${CONSOLE}" warm-up'
    Pop $0  ; after a failure, the first start compiles it
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "${SHORTCUT}"
    Delete "${UNINSTALLER}"
    RMDir $INSTDIR
    DeleteRegKey HKCU "${APP_KEY}"
    DeleteRegKey HKCU "${EXTENSION_KEY}"
    DeleteRegKey HKCU "${TYPE_KEY}"
    !insertmacro AnnounceFileTypes
    !insertmacro ChangePath -
SectionEnd
